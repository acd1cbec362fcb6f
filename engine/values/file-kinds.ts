// What a file is, by its name.

/** What is read from a folder of diagrams, which may hold other XML too. */
export const isDiagramFile = (name: string): boolean => /\.(bpmn2?|bpmn20\.xml|bpmn\.xml)$/i.test(name);

/** For a file that was named by itself. */
export const mayBeDiagramFile = (name: string): boolean => isDiagramFile(name) || /\.xml$/i.test(name);

export const isJournalFile = (name: string): boolean => /\.(jsonl|ndjson)$/i.test(name);
