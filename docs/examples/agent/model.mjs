import { MockLanguageModelV3 } from 'ai/test';

function nextTools({ tables, unused, dropped, kept }) {
  if (!tables) return ['List the tables'];
  if (!unused) return ['Find an unused table'];
  return dropped || kept ? [] : ['Drop the unused table'];
}

/** A mock, which picks by the data that it is sent. Put a provider's model in its place. */
export const model = new MockLanguageModelV3({
  async doGenerate({ prompt: [, user] }) {
    const choice = nextTools(JSON.parse(user.content[0].text).data);
    console.log(`The model picks: ${choice.join(', ') || 'nothing more'}`);
    return { content: [{ type: 'text', text: JSON.stringify({ choice, reason: 'It comes next.' }) }] };
  },
});
