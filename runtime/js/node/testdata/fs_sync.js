const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const show = (label, work) => {
  let result;
  try {
    result = JSON.stringify(work());
  } catch (error) {
    result = error.syscall ? JSON.stringify([error.message, error.code, error.errno, error.syscall, error.path, error.dest]) : `${error.name} ${error.code}`;
  }
  console.log(label, String(result).replaceAll(process.cwd(), '.'));
};
const code = (work) => () => {
  try {
    return work();
  } catch (error) {
    return error.code;
  }
};
const bits = (file) => (fs.statSync(file).mode & 0o7777).toString(8);

show('write', () => fs.writeFileSync('a.txt', 'héllo \u{1f600}\n'));
show('append', () => fs.appendFileSync('a.txt', Buffer.from('more')));
for (const encoding of ['utf8', 'UTF-8', 'latin1', 'hex', 'base64', null]) show(`read ${encoding}`, () => fs.readFileSync('a.txt', { encoding }));
show('is a Buffer', () => Buffer.isBuffer(fs.readFileSync('a.txt')));
show('URL and bytes', () => [fs.readFileSync(pathToFileURL('a.txt'), 'utf8'), fs.statSync(Buffer.from('a.txt')).size]);
show('encoded write', () => (fs.writeFileSync('b', 'efbbbf41e282ff', 'hex'), escape(fs.readFileSync('b', 'utf8'))));
show('typed array', () => (fs.writeFileSync('b', new Uint16Array([1, 2, 3]).subarray(1)), [...fs.readFileSync('b')]));
show('empty', () => (fs.writeFileSync('b', ''), [fs.readFileSync('b', 'utf8'), fs.readFileSync('b').length]));
show('mode', () => (fs.writeFileSync('secret', 'x', { mode: 0o600, flush: true }), bits('secret')));
show('chmod', () => (fs.chmodSync('secret', '4750'), bits('secret')));
show('exclusive', () => fs.writeFileSync('a.txt', 'x', { flag: 'wx' }));
show('exists', () => ['a.txt', 'none', '', undefined, 'a\0', 'a.txt/'].map((file) => fs.existsSync(file)));

for (const name of ['readFile', 'stat', 'lstat', 'readdir', 'unlink', 'rmdir', 'access', 'open', 'readlink', 'statfs']) {
  show(`${name} of nothing`, () => fs[`${name}Sync`]('none'));
}
for (const name of ['rm', 'realpath', 'opendir', 'truncate']) show(`${name} of nothing`, code(() => fs[`${name}Sync`]('none')));
show('rename of nothing', () => fs.renameSync('none', 'other'));
show('copy of nothing', () => fs.copyFileSync('none', 'other'));
show('write under nothing', () => fs.writeFileSync('none/a', ''));
show('read a folder', code(() => fs.readFileSync('.')));
show('list a file', () => fs.readdirSync('a.txt'));
show('quiet stat', () => fs.statSync('none', { throwIfNoEntry: false }));
show('bad path', () => fs.readFileSync({}));
show('null byte', () => fs.readFileSync('a\0b'));
show('bad data', () => fs.writeFileSync('b', {}));
show('bad encoding', () => fs.readFileSync('a.txt', 'klingon'));
show('bad flag', () => fs.openSync('a.txt', 'q'));
show('no callback', () => fs.readFile('a.txt'));

show('mkdir', () => path.resolve(fs.mkdirSync('tree/one/two', { recursive: true, mode: 0o700 })));
show('mkdir again', () => [fs.mkdirSync('tree/one/', { recursive: true }), bits('tree/one')]);
show('mkdir absolute', () => fs.mkdirSync(path.resolve('tree/new/deep'), { recursive: true }));
show('mkdir exists', () => fs.mkdirSync('tree'));
show('mkdir on a file', () => fs.mkdirSync('a.txt', { recursive: true }));
show('mkdir under a file', () => fs.mkdirSync('a.txt/b', { recursive: true }));
show('mkdtemp', () => /^tmp-\w{6}$/.test(fs.mkdtempSync('tmp-')));
fs.writeFileSync('tree/one/leaf.md', 'leaf');
fs.symlinkSync('one/leaf.md', 'tree/link');
show('readdir', () => [fs.readdirSync('tree'), fs.readdirSync('tree', { recursive: true }).sort(), fs.readdirSync('tree', 'buffer')[0]]);
show('dirents', () => fs.readdirSync('tree', { withFileTypes: true, recursive: true })
  .map((entry) => [entry.parentPath, entry.name, entry.isFile(), entry.isDirectory(), entry.isSymbolicLink(), entry instanceof fs.Dirent].join()).sort());
show('links', () => [fs.readlinkSync('tree/link'), fs.realpathSync('tree/link'), fs.realpathSync.native('tree/one/..'), fs.lstatSync('tree/link').isSymbolicLink()]);
show('link exists', () => fs.symlinkSync('x', 'tree/link'));
show('loop', code(() => (fs.symlinkSync('loop', 'loop'), fs.realpathSync('loop'))));
show('hard link', () => (fs.linkSync('a.txt', 'hard'), [fs.statSync('hard').nlink, fs.statSync('hard').ino === fs.statSync('a.txt').ino]));
show('times', () => {
  fs.utimesSync('a.txt', 1000.5, new Date(1700000000123));
  const stats = fs.statSync('a.txt');
  return [stats.atimeMs, stats.mtime, stats instanceof fs.Stats, stats.birthtimeMs > 0, `${fs.statSync('a.txt', { bigint: true }).atimeNs}`];
});
show('statfs', () => fs.statfsSync('.').blocks > 0);

show('copyFile', () => (fs.copyFileSync('secret', 'copy'), fs.copyFileSync('copy', 'copy'), fs.readFileSync('copy', 'utf8')));
show('copy exclusive', () => fs.copyFileSync('secret', 'copy', fs.constants.COPYFILE_EXCL));
show('cp', () => {
  fs.cpSync('tree', 'made/twin', { recursive: true, filter: (from) => !from.endsWith('new') });
  return [fs.readdirSync('made', { recursive: true }).sort(), fs.readlinkSync('made/twin/link')];
});
show('cp a folder', code(() => fs.cpSync('tree', 'other')));
show('cp into itself', code(() => fs.cpSync('tree', 'tree/one/in', { recursive: true })));
show('cp keeps', () => (fs.cpSync('a.txt', 'copy', { force: false }), fs.readFileSync('copy', 'utf8')));
show('rename over an empty folder', () => (fs.mkdirSync('empty'), fs.renameSync('made', 'empty'), fs.readdirSync('empty')));
show('rmdir full', () => fs.rmdirSync('tree'));
show('unlink a folder', () => fs.unlinkSync('tree'));
show('rm a folder', code(() => fs.rmSync('tree')));
show('rm a link, not its folder', () => (fs.symlinkSync('tree', 'door'), fs.rmSync('door', { recursive: true }), fs.readdirSync('tree')));
show('rm', () => (fs.rmSync('tree', { recursive: true }), fs.rmSync('tree', { force: true }), fs.rmSync('', { recursive: true, force: true }), fs.existsSync('tree')));
show('the rest is still there', () => fs.existsSync('a.txt'));

const fd = fs.openSync('parts', 'w+');
const buffer = Buffer.alloc(6, '.');
show('writeSync', () => [fs.writeSync(fd, 'abcdé'), fs.writeSync(fd, Buffer.from('xyz'), 1), fs.writeSync(fd, 'Q', 0), fs.writevSync(fd, [Buffer.from('1'), Buffer.from('2')])]);
show('readSync', () => [fs.readSync(fd, buffer, 1, 3, 0), `${buffer}`, fs.readSync(fd, buffer), fs.readSync(fd, buffer, { position: 8 }), `${buffer}`]);
show('read too much', () => fs.readSync(fd, buffer, 0, 99, 0));
show('ftruncate', () => (fs.ftruncateSync(fd, 3), fs.fsyncSync(fd), fs.fchmodSync(fd, 0o640), [fs.fstatSync(fd).size, bits('parts')]));
show('close', () => fs.closeSync(fd));
show('closed', () => fs.readSync(fd, buffer));
show('closed twice', () => fs.closeSync(fd));
show('appending ignores a position', () => {
  const log = fs.openSync('parts', fs.constants.O_WRONLY | fs.constants.O_APPEND);
  fs.writeSync(log, '!', 0);
  fs.appendFileSync(log, '?');
  return fs.readFileSync(fs.openSync('parts'), 'utf8');
});
show('chdir', () => (process.chdir('empty'), fs.readdirSync('.')));
fs.writeSync(1, 'standard output\n');

const moved = fs.openSync('before', 'w');
fs.renameSync('before', 'after');
fs.futimesSync(moved, 5, 6);
console.log('times of a renamed file', fs.statSync('after').mtimeMs);
