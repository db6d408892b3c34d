import fs from 'node:fs';
import path from 'node:path';

const noticeFile = /^(licen[cs]e|copying|notice)\b/i;
const separator = `\n\n${'-'.repeat(80)}\n\n`;

/** The licence notices of the packages in esbuild's outputs. Paths in the metafiles are relative to `root`. */
export function licenceNotices(metafiles, root = process.cwd()) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((file) => /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = new Set([...new Set(folders)].map((folder) => noticeOf(path.resolve(root, folder))));
  const heading = 'The files in this folder bundle the following packages, each under its own licence.';
  return `${[heading, ...[...notices].sort()].join(separator)}\n`;
}

function noticeOf(folder) {
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const licence = license?.type ?? license;
  const texts = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && noticeFile.test(entry.name))
    .map((entry) => entry.name)
    .sort()
    .map((file) => read(file).replaceAll('\r\n', '\n').trim())
    .filter(Boolean);
  if (texts.length === 0 && !licence) {
    throw new Error(`${name} ${version} can't be bundled: it has no licence file and no "license" in package.json.`);
  }
  const title = `${name} ${version}${licence ? ` (${licence})` : ''}`;
  if (texts.length > 0) return [title, ...texts].join('\n\n');
  const credit = author ? `\nAuthor: ${author.name ?? author}` : '';
  return `${title}\n\nThe package ships no licence text. Its package.json names the licence above.${credit}`;
}
