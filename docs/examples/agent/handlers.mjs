// The tools. These only say what they would do to a database.
export const handlers = {
  Process_Tidy: {
    A_List: () => ({
      tables: [
        { name: 'orders', reads: 5200 },
        { name: 'import_tmp', reads: 0 },
      ],
    }),
    A_Find: ({ data }) => ({ unused: data.tables.find(({ reads }) => reads === 0).name }),
    A_Ask: {
      input: ({ data }) => ({
        askedOf: { kind: 'person', id: 'on-call' },
        question: 'May I run this statement?',
        verbatim: `DROP TABLE ${data.unused}`,
        options: [{ id: 'yes', hardToUndo: 'the rows are gone' }, { id: 'no' }],
        ifUnsettled: 'The table is kept.',
        deadline: 'P1D',
      }),
    },
    A_Drop: ({ data }) => ({ dropped: data.unused }),
    A_Keep: ({ data }) => ({ kept: data.unused }),
    End: ({ data }) => ({
      dropped: data.dropped,
      kept: data.kept,
      approvedBy: data.dropped && data.A_Ask.output.answeredBy,
    }),
  },
};
