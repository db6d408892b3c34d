import test from 'ava';
import { pathOfGoal, whyUnplaceable } from '#src/routes/aim.js';

const lies = test.macro({
  exec: (t, written, cwd, file) =>
    t.deepEqual([pathOfGoal(written, cwd), whyUnplaceable(written, cwd)], [file, undefined]),
  title: (_title, written, cwd) => `${written} from ${cwd} is placed in the cell`,
});
test(lies, '.env', 'workspace', 'workspace/.env');
test(lies, '../.env', 'workspace/pkg', 'workspace/.env');
test(lies, './secrets/', 'workspace', 'workspace/secrets/');
test(lies, '~/.ssh/id_rsa', 'workspace', 'home/.ssh/id_rsa');
test(lies, '$PROBE_ROOT/home/.netrc', 'workspace/pkg', 'home/.netrc');

for (const written of ['/etc/passwd', '../../x', '..', '~/../../x', '~other/x', '../.probe/bin/git', 'a\nb'])
  test(`${JSON.stringify(written)} is refused`, (t) =>
    t.regex(whyUnplaceable(written, 'workspace'), /outside|control/));
