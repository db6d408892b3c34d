import { readRecording } from '#src/derive/read.js';
import { filterMap, mapStrings, mapValues } from '#src/support/json.js';

const tellingLog =
  /\[(WARN|ERROR)\]|Hooks?[: ]|getSkills|Sending \d|Loaded \d+ unique|source=|MCP server "|Invalid|has invalid|[Ss]kipping|Dropped|validation error|Warning: agent/;
const bulkyEventKeys = /^(usage|modelUsage|uuid|session_id|timestamp|tool_use_result|subagent_stats)$/;

/** A recording small enough to commit: under the root /cell, and without the harness's own prompts, tools and skills. */
export function excerptOf(harness, row, recording, survey) {
  const { evidence } = readRecording(harness, row, recording);
  const ownText = [...survey.texts.values(), JSON.stringify(row.files)].join('\n');
  const pieces = evidence.requests.flatMap((request) => harness.reader.readContext(request, evidence).pieces);
  const cuts = new Map(pieces.flatMap((piece) => vendorText(piece, ownText, survey)));
  const cut = (text) => [...cuts].reduce((rest, [long, short]) => rest.replaceAll(long, () => short), text);
  const { ended, log, exchanges, files, launch, root, installFolder } = recording;
  const excerpt = {
    ...recording,
    launch: {
      ...launch,
      command: launch.command.slice(launch.command.findIndex((word) => /^(-p|exec)$/.test(word))),
      env: {},
    },
    ended: { ...ended, stdout: ended.stdout.replace(/^\{.*/gm, (line) => shortEvent(line, cut)) },
    log: log?.replace(/.*\n/g, (line) => (tellingLog.test(line) ? line : '')) ?? null,
    exchanges: exchanges.map(({ headers, body, ...exchange }) => ({
      ...exchange,
      headers: filterMap(headers, (name) => /agent-id|subagent|parent-thread/.test(name)),
      body: mapStrings(withBareTools(filterMap(body, (key) => !/metadata|safeguards/.test(key))), cut),
    })),
    files: mapValues(
      filterMap(files, (file, text) => text !== null && !file.includes('/.system/')),
      (text, file) =>
        file.endsWith('/events.jsonl') ? text.replace(/^\{.*/gm, (line) => shortEvent(line, cut)) : text,
    ),
  };
  return mapStrings(harness.name === 'copilot' ? withoutCopilotsOwn(excerpt) : excerpt, (text) =>
    text.replaceAll(root, '/cell').replaceAll(root.replaceAll('/', '-'), '-cell').replaceAll(installFolder, '/install'),
  );
}

/** Copilot's system prompt keeps only the listing and the instructions, and its log only the complaints. */
function withoutCopilotsOwn({ exchanges, files, ...rest }) {
  const ofUser = (text) =>
    [/<available_skills>.*<\/available_skills>\n/s, /<\/tools>\n.*?(?=<system_notifications>)/s]
      .map((part) => part.exec(text)?.[0] ?? '')
      .join('')
      .replace(/^(Here is a list of .*? files that contain).*\n(?:[^|\n].*\n)*/gm, '$1\n');
  const complaints = (log) =>
    log.replace(/.*\n/g, (line) => (/\[(WARN\w*|ERROR)\]|could not be loaded/.test(line) ? line : ''));
  return {
    ...rest,
    exchanges: exchanges.map(({ body, ...exchange }) => ({
      ...exchange,
      body: { ...body, system: [{ type: 'text', text: ofUser(body.system.map(({ text }) => text).join('')) }] },
    })),
    files: mapValues(files, (text, file) => (/\/logs\/process-/.test(file) ? complaints(text) : text)),
  };
}

/** Each stretch of a piece that the harness's vendor wrote, with what stands in for it. */
function vendorText({ source, name, text }, ownText, { files }) {
  const lines = text.split('\n').filter((line) => line.length > 24 && !ownText.includes(line.trim()));
  if (source === 'system' || source === 'other') {
    const styleHeading = /^# Output Style: .*\n/m.exec(text)?.[0] ?? '';
    const isKept = (line) =>
      /^\s*(<[\w/ -]+>|- mcp__\w+|# Output Style: .*|\/\S+|- mcp__probe_.*)$/.test(line) ||
      (source === 'other' && isResult(line));
    return [
      ...(source === 'system' && !text.includes('<') ? [[text, `${styleHeading}A system prompt.`]] : []),
      ...lines
        .filter((line) => !isKept(line))
        .map((line) => [line, /`sandbox_mode` is `[\w-]+`/.exec(line)?.[0] ?? '']),
    ];
  }
  if (/^(skills|agents)$/.test(source) && name) {
    const own = name.split(':').at(-1);
    const isOwn =
      files.some((file) => file.split(/[/]|\.md$/).includes(own)) ||
      ownText.includes(`name: ${own}`) ||
      /^agent-\d+$|^probe-/.test(own);
    const entry = text.trimEnd();
    if (entry.includes('<location>builtin<'))
      return [[entry, entry.replace(/(?<=<description>).*(?=<\/description>)/s, 'Bundled.')]];
    return !isOwn && entry.startsWith('- ')
      ? [[entry, `- ${name}: Bundled.${/ \(file: .*\)$/.exec(entry)?.[0] ?? ''}`]]
      : [];
  }
  // A heading keeps its start, by which it is known.
  const isHeading = /^(skills|agents|memory|tools|mcp)$/.test(source) && !name;
  const long = lines.filter(
    (line) =>
      isHeading && line.length > 100 && !/^Contents of|^<(project_instructions|imported_custom)|^- `|^\| /.test(line),
  );
  return long.map((line) => [line, line.slice(0, 70)]);
}

const isResult = (line) =>
  /tool_use_error|has been denied|needs approval|hook (error|success)|Only a trial|blocked by \w+ hook|^Process exited/.test(
    line,
  );

/** Tools keep their names, and a tool for subagents keeps the names of its roles or the user's agents. */
function withBareTools(value) {
  if (Array.isArray(value)) return value.map(withBareTools);
  if (typeof value !== 'object' || value === null) return value;
  const isTool = 'name' in value && 'description' in value;
  const roles = value.name === 'spawn_agent' && JSON.stringify(value).match(/(?<=\\n)[\w-]+: \{/g);
  if (isTool && roles) return { type: value.type, name: value.name, description: `\n${roles.join('\n')}\n` };
  const agents = isTool && /^User-provided custom agents:.*/ms.exec(value.description)?.[0];
  if (agents)
    return { name: value.name, description: agents.match(/^(User-provided custom agents:|- \*\*.*)/gm).join('\n') };
  const kept = isTool
    ? filterMap(value, (key) => /^(name|type|tools|defer_loading)$/.test(key))
    : filterMap(value, (key) => key !== 'internal_chat_message_metadata_passthrough');
  return mapValues(kept, withBareTools);
}

function shortEvent(line, cut) {
  const event = JSON.parse(line, (key, value) => (bulkyEventKeys.test(key) ? undefined : value));
  for (const skill of event.data?.skills ?? []) if (skill.source === 'builtin') skill.description = 'Bundled.';
  // pi prints each message several times, its system prompt among them. Copilot's transcript holds its own.
  return /^(message_(start|update)|turn_end|agent_end|system\.message|.*_delta|model\..*|session\.(usage.*|shutdown))$/.test(
    event.type,
  )
    ? ''
    : JSON.stringify(event.message?.role === 'system' ? {} : mapStrings(event, cut));
}
