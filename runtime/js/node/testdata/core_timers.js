const { promisify } = require('util');
const promises = require('timers/promises');

async function order() {
  const seen = [];
  await new Promise((done) => setTimeout(() => {
    setTimeout(() => done(seen.push('timeout')), 1);
    setImmediate(() => {
      seen.push('immediate 1');
      Promise.resolve().then(() => seen.push('microtask between immediates'));
      process.nextTick(() => seen.push('tick between immediates'));
    });
    setImmediate(() => seen.push('immediate 2'));
    Promise.resolve().then(() => {
      seen.push('promise');
      process.nextTick(() => seen.push('tick from promise'));
    });
    queueMicrotask(() => seen.push('microtask'));
    process.nextTick((a, b) => {
      seen.push(`tick ${a}${b}`);
      process.nextTick(() => seen.push('tick from tick'));
    }, 1, 2);
  }));
  console.log(seen.join('\n'));
}

async function handles() {
  clearTimeout(setTimeout(() => console.log('cleared'), 1));
  clearTimeout(+setTimeout(() => console.log('cleared by number'), 1));
  clearImmediate(setImmediate(() => console.log('cleared immediate')));
  clearTimeout(undefined);
  const idle = setTimeout(() => console.log('unreferenced'), 600000).unref();
  console.log(idle.hasRef(), idle.ref().hasRef(), idle.unref().hasRef());
  let count = 0;
  await new Promise((done) => setInterval(function (step) {
    if ((count += step) === 6) done(clearInterval(this));
  }, 1, 2));
  await new Promise((done) => {
    const again = setTimeout(() => (++count < 9 ? again.refresh() : done()), 'soon');
  });
  console.log(count);
  try { setTimeout('code'); } catch (error) { console.log(error.code); }
}

async function promised() {
  console.log(await promises.setTimeout(1, 'a'), await promises.setImmediate('b'), await promisify(setTimeout)(1, 'c'));
  const controller = new AbortController();
  const waiting = promises.setTimeout(600000, null, { signal: controller.signal });
  controller.abort('why');
  await waiting.catch((error) => console.log(error.name, error.code, error.cause));
  let ticks = 0;
  for await (const value of promises.setInterval(1, 'tick')) if (++ticks === 2) { console.log(value); break; }
}

order().then(handles).then(promised);
