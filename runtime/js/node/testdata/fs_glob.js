// node >= 22
const fs = require('node:fs');

fs.mkdirSync('src/deep', { recursive: true });
fs.mkdirSync('.hidden');
for (const file of ['a.md', '.b.md', 'src/c.md', 'src/d.ts', 'src/deep/e.md', '.hidden/f.md']) fs.writeFileSync(file, '');
const show = (...args) => console.log(fs.globSync(...args).map((found) => found.name ?? found).sort().join(' '));

show('**/*.md');
show(['*.md', 'src/*.{md,ts}']);
show('*', { cwd: 'src', withFileTypes: true });
show('**/*.md', { exclude: ['src/deep'] });
show('none/*');
(async () => {
  for await (const file of fs.promises.glob('src/**/e.*')) console.log(file);
})();
