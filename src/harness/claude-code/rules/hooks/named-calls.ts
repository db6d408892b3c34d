import type { Call } from '../../../../core/script.js';
import { type JsonObject, sha256 } from '../../../../support/json.js';

/** A call that the author of an `if` meant it to match. */
interface NamedCall {
  tool: string;
  /** The command or path, in the author's words. */
  shown: string;
  call: Call;
  /** The tool and the call's command or path. */
  key: string;
  /** Set for `a | b` taken as one pipeline. If that matches, the author didn't mean a choice. */
  isPipeline?: boolean;
}

export interface HookCondition {
  written: string;
  /** The condition with made-up words in its commands, so that no call names a real program. */
  tried: string;
  calls: NamedCall[];
  /** The rule that was plainly meant, where there is one. */
  mended?: string;
}

const tools = ['Bash', 'Edit', 'Write', 'Read'];
const toolNamed = (name: string) => tools.find((tool) => tool.toLowerCase() === name.toLowerCase());
/** Nobody runs these commands without more arguments. */
const needsArguments = /^(git (commit|add|checkout|merge|rebase|reset)|gh pr create|rm( -\w+)?|curl|wget|sudo)$/;
const disguiseWords = (text: string): string => text.replace(/\w+/g, (word) => `probe${sha256(word).slice(0, 6)}`);

/** Reads an `if`. `undefined` if it names no call that probe can make harmlessly. */
export function conditionOf(written: string): HookCondition | undefined {
  const rule = /\b(\w+)\(([^()]+)\)/g;
  const rules = [...written.matchAll(rule)].map(([, name = '', pattern = '']) => ({ name, pattern }));
  // A rule's command may have brackets and signs of its own, as in Bash(pip install *==*).
  if (rules.length === 0 || /[=!]=|\smatches\s|\.(includes|contains|startsWith|endsWith)\(/.test(written))
    return /^[A-Z]\w*\((?!(command|tool_input|file_path)\b).*\)$/.test(written)
      ? undefined
      : conditionOfFreeText(written);
  const calls = rules.flatMap(({ name, pattern }) => callsOf(toolNamed(name), pattern));
  if (calls.length === 0) return undefined;
  const tried = written.replace(rule, (whole, name, pattern) =>
    toolNamed(name) === 'Bash' ? `${name}(${disguiseWords(pattern)})` : whole,
  );
  const [{ name, pattern } = { name: '', pattern: '' }] = rules;
  const isOne = written === `${name}(${pattern})` && calls.length === 1;
  const mended = `${toolNamed(name)}(${needsArguments.test(pattern) ? `${pattern} *` : pattern})`;
  return { written, tried, calls, mended: isOne && mended !== written ? mended : undefined };
}

/** Reads an `if` that is no permission rule: tools joined by `|`, a bare command, or an expression. */
function conditionOfFreeText(written: string): HookCondition | undefined {
  const named = written.split(/\s*[|,]\s*/).map(toolNamed);
  if (named.every((tool) => tool !== undefined)) {
    const calls = named.flatMap((tool) => callsOf(tool, 'sample').map((call) => ({ ...call, shown: tool })));
    return { written, tried: written, calls, mended: named.length === 1 ? named[0] : undefined };
  }
  if (!/\S\s+\S|==/.test(written) || /\bmcp__/.test(written)) return undefined;
  const shown = /["']([^"']+)["']\)?\s*$/.exec(written)?.[1] ?? written;
  return { written, tried: written, calls: callsOf('Bash', 'sample').map((call) => ({ ...call, shown })) };
}

function callsOf(tool: string | undefined, pattern: string): NamedCall[] {
  if (tool === 'Bash') {
    if (/[^\w *:|,./=@+-]/.test(pattern)) return [];
    const choices = pattern.split(/\s*\|+\s*|(?<=\*),\s*/).filter(Boolean);
    return [
      ...choices.map(commandFor),
      ...(pattern.includes(' | ') ? [{ ...commandFor(pattern), isPipeline: true }] : []),
    ];
  }
  if (!tool || /[^\w *|,./{}-]|\.\.|(^|[|, ])\//.test(pattern)) return [];
  return pattern
    .replace(/\{([^,}]*)[^}]*\}/g, '$1')
    .split(/\s*[|,]\s*/)
    .filter((choice) => choice && !choice.includes('/./'))
    .map((choice) => {
      const shown = choice.replace(/^\.\//, '').replace(/\*+/g, 'x').replace(/\/$/, '/x');
      const path = { file_path: `$PROBE_ROOT/workspace/${shown}` };
      const more: JsonObject | false =
        tool === 'Edit' ? { old_string: '', new_string: 'a' } : tool === 'Write' && { content: 'a' };
      return { tool, shown, key: `${tool} ${shown}`, call: { tool, input: { ...path, ...more } } };
    });
}

function commandFor(pattern: string): NamedCall {
  const whole = needsArguments.test(pattern) ? `${pattern} *` : pattern;
  const shown = whole.replace(/:\*(?=$|[ -])|(?<=^git \w+)\.\*$/g, ' *').trim();
  const command = disguiseWords(shown.replace(/(?<=\w)\*(?=\w)/g, ' * '))
    .replace(/(?<=\w)\*$/, ' *')
    .replaceAll('*', 'probe');
  return { tool: 'Bash', shown: shown.replaceAll('*', '…'), key: `Bash ${command}`, call: { bash: command } };
}
