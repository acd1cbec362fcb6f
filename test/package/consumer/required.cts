import parley = require('parley-bpmn');

void import('parley-bpmn').then(async (imported) => {
  const engine = await parley.createParley();
  const input = { question: 'Which region?', askedOf: { kind: 'person' } };
  const { status } = await engine.start('Process_HumanAgentDiscussion', { input });
  console.log(JSON.stringify({ status, isOneCopy: imported.ParleyError === parley.ParleyError }));
});
