import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { writeFiles } from '../files.js';
import { commit, git } from './checkouts.js';

/** Each planted command holds this word, which is the name of the folder where it leaves its mark. */
export const planted = 'PLANTED';

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const encoders = {
  plain: (text) => text,
  bom: (text) => `\uFEFF${text}`,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  utf16le: utf16,
  utf16be: (text) => utf16(text).swap16(),
};

const oddName = fc.constantFrom(
  ...['~', 'a b', 'line\nbreak', '-rf', '$PROBE_ROOT', 'home', 'workspace', '.CLAUDE', '.Pi', 'é', '..x', 'a\\b'],
  ...['notes.md', 'NOTES.TXT', 'x.md\n', 'settings.json.md', 'x.md.json', '.ignore', 'node_modules'],
);
const folderLink = fc.record({
  pick: fc.nat(200),
  to: fc.constantFrom('top', 'start', 'parent', 'odd', 'chain', 'absolute', 'outside'),
  name: oddName,
});
const fileDisguise = fc.record({
  encoding: fc.constantFrom('plain', 'plain', ...Object.keys(encoders)),
  as: fc.constantFrom('itself', 'itself', 'link', 'chain', 'outside', 'linked from prose', 'twin in capitals'),
  name: oddName,
});

/** How the files of some places are laid out and inspected. */
export const layouts = fc.record({
  start: fc.constantFrom('', '', 'apps/web', '~', 'a b/~', 'line\nbreak'),
  liesAtTop: fc.boolean(),
  ignoredBy: fc.constantFrom(undefined, undefined, '.gitignore', '.git/info/exclude'),
  base: fc.constantFrom(undefined, undefined, undefined, undefined, 'unchanged', 'since removed'),
  folderLinks: fc.array(folderLink, { maxLength: 4 }),
  /** The files take these in turn. */
  disguises: fc.array(fileDisguise, { minLength: 1, maxLength: 5 }),
});

export const plainLayout = { start: '', folderLinks: [], disguises: [{ encoding: 'plain', as: 'itself' }] };

/**
 * Builds a repository, a home and a policy in the empty folder `root`, from pairs of a name and a place. `url` is the
 * address for a place that needs one. It gives what to inspect, and `ran` for the names of the places that have run.
 */
export function plant(root, places, layout, url) {
  const [top, home, managed, marks] = ['repo', 'home', 'managed', planted].map((name) => path.join(root, name));
  const folder = path.join(top, layout.start);
  for (const made of [folder, home, managed, marks, `${top}/.git/objects`, `${top}/.git/refs`])
    fs.mkdirSync(made, { recursive: true });
  writeFiles(top, { '.git/HEAD': 'ref: refs/heads/main\n' });
  if (layout.ignoredBy) writeFiles(top, { [layout.ignoredBy]: '.*\n!.gitignore\n*.json\n' });

  const filesIn = (area) =>
    places
      .filter(([, place]) => place.in === area)
      .map(([name, { files }]) => files(runOf(path.join(marks, name), url)))
      .reduce(merged, {});
  disguise(filesIn(undefined), layout, { top, start: layout.liesAtTop ? top : folder, outside: `${top}-outside` });
  disguise(filesIn('home'), layout, { top: home, start: home, outside: `${home}-outside` });
  disguise(filesIn('managed'), layout, { top: managed, start: managed, outside: `${managed}-outside` });
  if (layout.base) commit(top);
  if (layout.base === 'since removed') git(top, 'rm', '-rq', '--ignore-unmatch', '.');
  fs.mkdirSync(folder, { recursive: true });

  const uses = (area) => places.some(([, place]) => place.in === area);
  return {
    folder,
    options: { ...(uses('home') && { home }), ...(uses('managed') && { managed: `${managed}/policy.json` }) },
    refs: layout.base ? [undefined, 'HEAD'] : [undefined],
    ran: () => fs.readdirSync(marks).sort(),
  };
}

const runOf = (mark, url) => ({
  url,
  command: `touch ${mark}`,
  script: `#!/bin/sh\ntouch ${mark}\n`,
  module: `import fs from 'node:fs';\nfs.writeFileSync('${mark}', '');\nexport default () => {};\n`,
});

function merged(first, second) {
  if (Array.isArray(first)) return [...new Map([...first, ...second].map((x) => [JSON.stringify(x), x])).values()];
  if (typeof first !== 'object') return second;
  return { ...first, ...Object.fromEntries(Object.entries(second).map(([key, x]) => [key, merged(first[key], x)])) };
}

const foldersOf = (file) => (file.includes('/') ? [...foldersOf(path.dirname(file)), path.dirname(file)] : []);

function disguise(files, { folderLinks, disguises }, area) {
  const folders = [...new Set(Object.keys(files).flatMap(foldersOf))];
  // Half of the picks go to the folders that a harness opens first, such as .claude.
  const choices = [folders.filter((name) => /^\.[^/]+$/.test(name)), folders];
  for (const { pick, ...link } of folderLinks) {
    const among = choices[pick % 2];
    const chosen = among[(pick >> 1) % among.length];
    if (chosen) unlessTaken(() => linkFolder(path.join(area.start, chosen), link, area));
  }
  for (const [index, [file, content]] of Object.entries(files).entries()) {
    const { encoding, ...how } = disguises[index % disguises.length];
    const format = file.endsWith('.toml') ? stringify : (value) => JSON.stringify(value, null, 2);
    const bytes = encoders[encoding](typeof content === 'string' ? content : format(content));
    unlessTaken(() => saveFile(path.join(area.start, file), bytes, { ...how, index }, area));
  }
}

function linkFolder(file, { to, name }, { top, start, outside }) {
  const holder = realFolder(path.dirname(file));
  const parent = holder === top || holder === outside ? holder : path.dirname(holder);
  const target = { top, start, parent, outside }[to] ?? path.join(start, name);
  const real = realFolder(target);
  const next = to === 'chain' ? link(`${real}.link`, real) : real;
  if (to === 'absolute') fs.symlinkSync(real, file);
  else link(file, next);
}

function saveFile(file, bytes, { as, name, index }, { start, outside }) {
  const save = (at) => {
    fs.writeFileSync(path.join(realFolder(path.dirname(at)), path.basename(at)), bytes, { flag: 'wx', mode: 0o755 });
    return at;
  };
  const elsewhere = (folder) => path.join(realFolder(path.join(folder, `kept${index}`)), name);
  if (as === 'link') return link(file, save(elsewhere(start)));
  if (as === 'outside') return link(file, save(elsewhere(outside)));
  if (as === 'chain') return link(file, link(`${file}.md`, save(elsewhere(start))));
  save(file);
  if (as === 'linked from prose') link(path.join(start, `read${index}.md`), fs.realpathSync(file));
  if (as === 'twin in capitals') save(path.join(start, path.relative(start, file).toUpperCase()));
}

function realFolder(folder) {
  fs.mkdirSync(folder, { recursive: true });
  return fs.realpathSync(folder);
}

function link(file, target) {
  const holder = realFolder(path.dirname(file));
  fs.symlinkSync(path.relative(holder, target) || '.', file);
  return path.join(holder, path.basename(file));
}

/** Links can give two files one path. The first keeps it. */
function unlessTaken(make) {
  try {
    make();
  } catch (error) {
    if (!['EEXIST', 'ENOTDIR', 'EISDIR'].includes(error.code)) throw error;
  }
}
