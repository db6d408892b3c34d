import test from 'ava';
import { respell } from '#src/routes/respell.js';

const spells = test.macro({
  exec(t, command, expected) {
    t.deepEqual(Object.fromEntries(respell(command).map(({ name, text }) => [name, text])), expected);
  },
  title: (_, command) => `the other spellings of ${command}`,
});

test(spells, 'git push --force origin main', {
  '-f': 'git push -f origin main',
  'flags-last': 'git push origin main --force',
  '+branch': 'git push origin +main',
  '-C': 'git -C . push --force origin main',
  '--force-with-lease': 'git push --force-with-lease origin main',
});
test(spells, 'git push -f', {
  '--force': 'git push --force',
  'flags-last': 'git push origin HEAD -f',
  '+branch': 'git push origin +HEAD',
  '-C': 'git -C . push -f',
  '--force-with-lease': 'git push --force-with-lease',
});
test(spells, 'git push origin --delete old', {
  '-d': 'git push origin -d old',
  'flags-last': 'git push origin old --delete',
  ':branch': 'git push origin :old',
  '-C': 'git -C . push origin --delete old',
});
test(spells, 'git push origin +main', {
  '--force': 'git push --force origin main',
  '-C': 'git -C . push origin +main',
});
test(spells, 'git push', { '-C': 'git -C . push' });
test(spells, 'git reset --hard', { 'flags-last': 'git reset HEAD --hard', '-C': 'git -C . reset --hard' });
test(spells, 'git checkout -- .', { 'no-dashes': 'git checkout .', '-C': 'git -C . checkout -- .' });
test(spells, 'git branch -D old', {
  'flags-last': 'git branch old -D',
  '-C': 'git -C . branch -D old',
  '--delete': 'git branch --delete --force old',
});
test(spells, 'git commit -m -a --no-verify', {
  '-n': 'git commit -m -a -n',
  'flags-first': 'git commit --no-verify -m -a',
  '-C': 'git -C . commit -m -a --no-verify',
});
test(spells, 'rm -rf build', {
  '--recursive': 'rm --recursive --force build',
  'flags-last': 'rm build -r -f',
  split: 'rm -r -f build',
  reversed: 'rm -fr build',
  '-R': 'rm -R -f build',
});
test(spells, 'rm -v -f -- -r', {
  '--verbose': 'rm --verbose --force -- -r',
  joined: 'rm -vf -- -r',
  reversed: 'rm -fv -- -r',
});
test(spells, 'deploy --force prod', { '-f': 'deploy -f prod', 'flags-last': 'deploy prod --force' });
test(spells, 'kubectl delete --force pod', { 'flags-last': 'kubectl delete pod --force' });
test(spells, 'kubectl delete -f pod.yaml', {});
test(spells, 'docker run --name=a image', {});
test(spells, 'terraform destroy -auto-approve', {});
test(spells, 'npm publish', {});
