import type { Gap, Place, Program, SessionItem } from '../../../core/inspection.js';
import { filterMap, groupBy, isMap, type Json, type JsonObject, mapAt, stringsIn } from '../../../support/json.js';
import { listSome, plural } from '../../../support/text.js';
import { isInHome } from '../../subject.js';

/** A program under the name by which a session knows it. */
export interface DeclaredProgram extends Program {
  name: string;
  /** Set if the program's own entry turns it off. */
  isOff?: boolean;
}

export const programKinds = { hook: 'hook', server: 'MCP server', extension: 'extension' } as const;

export const toPrograms = (declared: DeclaredProgram[]): Program[] =>
  declared.map(({ kind, file, line, command }) => ({ kind, file, line, command }));

export const serverCommand = ({ command, args, url }: JsonObject): string =>
  [command, args, url].flatMap(stringsIn).join(' ');

const secretName = /key|token|secret|passw|credential|auth|bearer/i;
const secretValue = /^(sk-|gh[opsu]_|github_pat_|glpat-|xox[a-z]-)|\bBearer\s/;

/** A server's entry without its variables and headers, and without what looks like a credential in its command. */
export function withoutCredentials(server: JsonObject): JsonObject {
  const inAddress = (text: string) => text.replace(/(?<=:\/\/)[^/@\s]*@/g, '').replace(/(?<=:\/\/[^?\s]*)\?\S*/g, '');
  const args = stringsIn(server.args).map((arg, index, all) => {
    const flag = all[index - 1] ?? '';
    if (/^-[^=]*$/.test(flag) && secretName.test(flag) && !arg.startsWith('-')) return 'removed';
    const name = /^[\w-]+[=:](?!\/\/)/.exec(arg)?.[0] ?? '';
    return secretName.test(name) || secretValue.test(arg) ? `${name}removed` : inAddress(arg);
  });
  return {
    ...filterMap(server, (key) => !/env|header/i.test(key) && !secretName.test(key)),
    ...(Array.isArray(server.args) && { args }),
    ...(typeof server.url === 'string' && { url: inAddress(server.url) }),
  };
}

/** A server's entry as a session and the list of programs get it. Only the home's loses its credentials. */
export const shareableServer = (file: string, server: JsonObject): JsonObject =>
  isInHome(file) ? withoutCredentials(server) : server;

/** Declares a map of MCP servers. `commandOf` is for a harness whose entries can name further programs. */
export const declareServers = (
  servers: Json | undefined,
  placeOf: (name: string) => Place,
  commandOf = serverCommand,
) =>
  Object.entries(mapAt(servers)).flatMap(([name, given]): DeclaredProgram | [] => {
    if (!isMap(given)) return [];
    const at = placeOf(name);
    const command = commandOf(shareableServer(at.file, given));
    return { kind: programKinds.server, name, ...at, command, isOff: given.enabled === false };
  });

export function declareExtension(file: string): DeclaredProgram {
  return { kind: programKinds.extension, name: file, file, line: 1, command: file };
}

/** Reports programs that did not run, as one gap for each kind. */
export const notRunGaps = (programs: DeclaredProgram[], why: string): Gap[] =>
  [...groupBy(programs, ({ kind }) => kind)].map(([noun, ofKind]) => ({
    sentence: `${plural(ofKind.length, noun)} did not run (${listSome(ofKind.map(({ name }) => name))}). ${why}`,
    notRun: { noun, count: ofKind.length },
  }));

/** An extension is listed as a hook, since it acts on a session's events. */
export function programItem(program: DeclaredProgram, state: SessionItem['state'], bytes = 0): SessionItem {
  const { name, file, isOff } = program;
  const kind = program.kind === programKinds.server ? 'server' : 'hook';
  return isOff
    ? { kind, name, file, state: 'not offered', bytes: 0, reason: 'Its entry sets enabled to false.' }
    : { kind, name, file, state, bytes };
}
