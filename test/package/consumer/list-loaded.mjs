// With `node --import`: writes to loaded.json every script that the program has loaded, by import or require.
import { writeFileSync } from 'node:fs';
import { Session } from 'node:inspector';

process.on('exit', () => {
  const session = new Session();
  const urls = [];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
  session.post('Debugger.enable');
  writeFileSync('loaded.json', JSON.stringify(urls));
});
