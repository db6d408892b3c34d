import fs from 'node:fs';
import test from 'ava';
import { execa } from 'execa';
import { replaceFile } from '#src/support/replace-file.js';
import { folderWith, read, repo } from '../../helpers/files.js';
import { mayMount } from '../../helpers/namespace.js';

const keepsOldText = test.macro(async (t, module, call) => {
  const source = `
    import fs from 'node:fs';
    import * as own from '#src/${module}.js';
    const [file, text] = [process.argv[1] + '/a', 'x'.repeat(500_000)];
    fs.writeFileSync(file, 'old');
    await own.${call}.catch(({ message }) => console.error(message));
    console.log(fs.readdirSync(process.argv[1]).join(), fs.readFileSync(file, 'utf8'));`;
  const onSmallDisk = 'mount -n -t tmpfs -o size=128k none "$1" && exec "$2" --input-type=module -e "$3" "$1"';
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  const args = [...asRoot, '--mount', 'sh', '-c', onSmallDisk, 'sh', folderWith(t), process.execPath, source];
  const { stdout, stderr } = await execa('unshare', args, { cwd: repo });
  t.regex(stderr, /ENOSPC/);
  t.is(stdout, 'a old');
});

const withDisk = mayMount ? test : test.skip;
withDisk('a disk that takes only a part of --out is an error', keepsOldText, 'cli/output', 'writeOut(file, text)');
withDisk('so it is for a stored file', keepsOldText, 'store/format', 'writeStored(file, { text })');

test('a read-only file is replaced, and stays read-only', async (t) => {
  const dir = folderWith(t, { a: 'old' });
  fs.chmodSync(`${dir}/a`, 0o444);
  await replaceFile(`${dir}/a`, 'new');
  t.deepEqual([read(dir, 'a'), fs.statSync(`${dir}/a`).mode & 0o777], ['new', 0o444]);
});
