import type { Accounts, Authorize, People } from '../../api/access.ts';
import type { ParleyOptions } from '../../api/parley.ts';
import { keyOfParty, partyNamed, type Member } from '../../values/audience.ts';
import { addTo } from '../../values/collections.ts';
import { isObject } from '../../values/json.ts';
import { checkKeys } from '../../values/keys.ts';
import { foldAccount, rolesCarriedBy, type Party } from '../../values/party.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { show } from '../../values/wording.ts';

const services = ['slack', 'github', 'email'] as const;

/** The options `roles`, `people` and `authorize`, checked. */
export class Team implements People {
  readonly authorize: Authorize | undefined;
  /** None if the option is not given. */
  readonly roleNames: readonly string[] | undefined;
  readonly #rolesByHolder = new Map<string, string[]>();
  readonly #accounts = new Map<string, Accounts>();
  readonly #owners = new Map<string, string>();

  constructor({ roles, people = {}, authorize }: Pick<ParleyOptions, 'roles' | 'people' | 'authorize'>) {
    if (authorize !== undefined && typeof authorize !== 'function')
      refuseOption('authorize', 'a function', authorize);
    this.authorize = authorize;
    const held = roles === undefined ? undefined : entriesOf(roles, 'roles', '{ legal: ["ana"] }');
    this.roleNames = held?.map(([role]) => role);
    for (const [role, holders] of held ?? []) this.#addRole(role, holders);
    for (const [id, accounts] of entriesOf(people, 'people', '{ ana: { github: "ana-k" } }'))
      this.#addPerson(id, accounts);
  }

  #addRole(role: string, holders: readonly string[]): void {
    if (!Array.isArray(holders) || !holders.every(isName))
      refuseOption(`roles.${role}`, 'a list of names such as "ana" or "agent:reviewer"', holders);
    for (const holder of holders) {
      const key = keyOfParty(partyNamed(holder.trim()));
      addTo(this.#rolesByHolder, key, role);
    }
  }

  #addPerson(id: string, accounts: Accounts): void {
    checkKeys(accounts, services, `people.${id}`);
    this.#accounts.set(id, { ...accounts });
    for (const service of services) {
      const account = accounts[service];
      if (account === undefined) continue;
      if (!isName(account)) refuseOption(`people.${id}.${service}`, 'text', account);
      const owner = this.#owners.get(keyOfAccount(service, account));
      if (owner !== undefined)
        refuseOption(
          `people.${id}.${service}`,
          `an account that is not also that of ${show(owner)}`,
          account,
        );
      this.#owners.set(keyOfAccount(service, account), id);
    }
  }

  memberOf(party: Party): Member {
    const { kind, id } = party;
    const named = id === undefined ? { kind } : { kind, id };
    const carried = rolesCarriedBy(party);
    if (this.roleNames === undefined) return carried ? { ...named, roles: carried } : named;
    const held = [id ?? [], '*']
      .flat()
      .flatMap((each) => this.#rolesByHolder.get(keyOfParty({ kind, id: each })) ?? []);
    return { ...named, roles: [...new Set([...held, ...(carried ?? [])])], isLimited: true };
  }

  withAccount(service: keyof Accounts, account: string): Party | undefined {
    const id = this.#owners.get(keyOfAccount(service, account));
    return id === undefined ? undefined : { kind: 'person', id };
  }

  accountsOf({ kind, id }: Party): Accounts {
    return (kind === 'person' && id !== undefined && this.#accounts.get(id)) || {};
  }
}

function keyOfAccount(service: keyof Accounts, account: string): string {
  const name = account.trim().replace(/^@/, '');
  return `${service} ${foldAccount(name)}`;
}

const isName = (name: unknown): boolean => typeof name === 'string' && name.trim() !== '';

function entriesOf<T>(given: Readonly<Record<string, T>>, option: string, example: string): [string, T][] {
  if (!isObject(given as unknown) || Symbol.iterator in given)
    refuseOption(option, `an object such as ${example}`, given);
  return Object.entries(given);
}
