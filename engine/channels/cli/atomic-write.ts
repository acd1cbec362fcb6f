export { checkWritable, writeAtomically } from '../../index.ts';
