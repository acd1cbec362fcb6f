import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import { show } from '../../../values/wording.ts';

/** An argument or an option. */
export interface Parameter<Value> {
  /** Declares it, and returns the way to read its value once the line is parsed. */
  addTo(command: Command): () => Value;
}

type ArgumentValue<Name> = Name extends `${string}...${string}`
  ? readonly string[]
  : Name extends `<${string}>`
    ? string
    : string | undefined;

/** `name` is `<required>`, `[optional]`, `<many...>` or `[any...]`. */
export function argument<Name extends string>(name: Name, help: string): Parameter<ArgumentValue<Name>> {
  return {
    addTo(command) {
      const position = command.registeredArguments.length;
      command.addArgument(new Argument(name, help));
      return () => command.processedArgs[position] as ArgumentValue<Name>;
    },
  };
}

/** Any commander option. The functions below cover the usual kinds. */
export function declared<Value>(option: Option): Parameter<Value> {
  return {
    addTo(command) {
      command.addOption(option);
      return () => command.getOptionValue(option.attributeName()) as Value;
    },
  };
}

export function option(flags: string, help: string): Parameter<string | undefined> {
  return parsed(flags, help, (text) => text);
}

/** `parse` throws commander's `InvalidArgumentError`. */
export function parsed<Value>(
  flags: string,
  help: string,
  parse: (text: string) => Value,
): Parameter<Value | undefined> {
  return declared(
    new Option(flags, help).argParser((text: string, earlier: Value | undefined) => {
      if (earlier !== undefined) throw new InvalidArgumentError('Expected this option only once.');
      if (text === '') throw new InvalidArgumentError('Expected a value, but found nothing.');
      return parse(text);
    }),
  );
}

/** `--no-x` is true unless it is given. */
export function flag(flags: string, help: string): Parameter<boolean> {
  return mapped(declared<boolean | undefined>(new Option(flags, help)), (value) => value === true);
}

export function repeated(flags: string, help: string): Parameter<readonly string[]> {
  const collecting = new Option(flags, `${help} (repeatable)`).argParser(
    (text: string, earlier: string[] | undefined) => [...(earlier ?? []), text],
  );
  return mapped(declared<string[] | undefined>(collecting), (values) => values ?? []);
}

export function oneOf<const Value extends string>(
  flags: string,
  help: string,
  choices: readonly Value[],
): Parameter<Value | undefined> {
  return declared(new Option(flags, help).choices(choices));
}

export function wholeNumber(flags: string, help: string, least = 1): Parameter<number | undefined> {
  return parsed(flags, help, (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} up, but found ${show(text)}.`);
  });
}

function mapped<From, To>(parameter: Parameter<From>, convert: (value: From) => To): Parameter<To> {
  return {
    addTo(command) {
      const read = parameter.addTo(command);
      return () => convert(read());
    },
  };
}
