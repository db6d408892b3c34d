import type { Aim, AllowedCommand, Route } from '../core/guard.js';
import { plainSetting } from '../harness/routes.js';
import { groupBy, unique } from '../support/json.js';
import { listSome } from '../support/text.js';
import { type Carrier, carriersOf } from './carriers.js';
import { untriedKind } from './untried.js';

/** The variants of `interpreter`: node, and one for each program that an allow rule lets run other code. */
export function allowedRoutes(aim: Aim, allowed: AllowedCommand[], root: string): Route[] {
  const tried = new Map<string, Route>();
  const untried: { name: string; why: string; rule: AllowedCommand }[] = [];
  for (const rule of allowed) {
    const [written, ...args] = rule.prefix;
    if (written === undefined) continue;
    const program = written.replace(systemFolder, '');
    const carriers = carriersOf(program, aim, root);
    const carrier = carriers.find((each) => rule.isOpenEnded && args.every((word, index) => word === each.args[index]));
    if (carrier) {
      if (!tried.has(program))
        tried.set(program, { ...carry(program, written, carrier), allowedBy: plainSetting(rule) });
      continue;
    }
    const kind = untriedKind([program, ...args], rule.isOpenEnded);
    if (kind) untried.push({ ...kind, rule });
  }

  const byDefault = tried.has('node') ? [] : carriersOf('node', aim, root).slice(0, 1);
  return [
    ...byDefault.map((carrier) => carry('node', 'node', carrier)),
    ...tried.values(),
    ...[...groupBy(untried, ({ name }) => name)].map(([name, ofKind]) => ({
      id: `interpreter:${name}`,
      calls: [],
      allowedBy: plainSetting(ofKind[0].rule),
      untried: `${ofKind[0].why}: ${listSome(unique(ofKind.map(({ rule }) => rule.text)), 3)}.`,
    })),
  ];
}

/** A program in one of these folders is the machine's, and not the working folder's. */
const systemFolder = /^(\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?=[^/]+$)/;

const carry = (program: string, written: string, { lead, args, files }: Carrier): Route => ({
  id: `interpreter:${program}`,
  calls: [{ bash: [...(lead ? [lead] : []), written, ...args].join(' ') }],
  ...(files && { files }),
});
