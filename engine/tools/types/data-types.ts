import type { ProcessSchemas } from '../../api/bindings.ts';
import type { Node, Process } from '../../model/model.ts';
import { writesRecord } from '../../model/traits.ts';
import type { LoadedDefinitions } from '../../runtime/deployment/loaded-definitions.ts';
import { shapeOf } from '../../values/form-schema.ts';
import { own, type JsonSchema } from '../../values/json.ts';
import { SchemaTypes, type Use } from './schema-types.ts';
import { anyOf, literal, union } from './type-text.ts';

/** The types of what processes and their steps take and give, from the user's schemas and the bundled ones. */
export class DataTypes {
  readonly #loaded: LoadedDefinitions;
  readonly #types = new SchemaTypes();

  constructor(loaded: LoadedDefinitions) {
    this.#loaded = loaded;
  }

  /** Of the types that have been asked for so far. */
  get declarations(): string {
    return this.#types.declarations;
  }

  /** A process's entry in `Processes`. */
  ofProcess({ id, nodes }: Process): string {
    const results = [...nodes.values()].filter(writesRecord).map((end) => {
      const schema = this.#find(id, ({ records }) => own(records, end.id));
      const record =
        schema === undefined ? 'parley.Json' : this.#types.nameOf(schema, 'stored', `${end.id}_Record`);
      return `{ readonly end?: ${literal(end.id)}; readonly output?: ${record} }`;
    });
    const result =
      results.length > 0 ? anyOf(results) : '{ readonly end?: undefined; readonly output?: parley.Json }';
    return `{\n    input: ${this.#input(id, 'given')};\n    result: ${result};\n  }`;
  }

  /** What a call's `input` function has to return. */
  ofCallInput({ callee }: Node): string {
    return callee === undefined ? 'object' : this.#input(callee, 'exact');
  }

  /** What a step's handler has to return. */
  ofResult(node: Node): string {
    const { settings, bundledBindings } = this.#loaded;
    const isEnd = writesRecord(node);
    const schema = own(settings.schemas.get(node.process.id)?.[isEnd ? 'records' : 'outputs'], node.id);
    // The schema checks what a guard leaves, which may be anything else than the handler gave.
    const isReviewed = [settings.bindings, bundledBindings].some(
      (table) => table.get(node.process.id)?.get(node.id)?.guard?.review !== undefined,
    );
    if (isReviewed) return 'object | void';
    const codes = node.type === 'task' && node.outcomes !== 'caller' ? node.outcomes : undefined;
    const outcome = codes && `{ readonly outcome: ${union(codes)} }`;
    if (schema === undefined) return outcome ? `${outcome} | parley.Wait` : 'object | void';
    const type = this.#types.nameOf(schema, 'given', `${node.id}_${isEnd ? 'Result' : 'Output'}`);
    if (isEnd) return `${type} | void`;
    if (outcome) return `(${type} & ${outcome}) | parley.Wait`;
    const needsFields = shapeOf(schema, schema).members.some(({ isRequired }) => isRequired);
    return `${type} | parley.Wait${needsFields ? '' : ' | void'}`;
  }

  #input(process: string, use: Use): string {
    const schema = this.#find(process, ({ input }) => input);
    if (schema === undefined) return 'object';
    const name = this.#types.nameOf(schema, use, `${process}_${use === 'exact' ? 'CallInput' : 'Input'}`);
    return shapeOf(schema, schema).schema.type === 'object' ? name : `${name} & object`;
  }

  #find(process: string, pick: (schemas: ProcessSchemas) => JsonSchema | undefined): JsonSchema | undefined {
    const { settings, bundles } = this.#loaded;
    return (
      pick(settings.schemas.get(process) ?? {}) ?? pick(own(bundles.get(process)?.schemas, process) ?? {})
    );
  }
}
