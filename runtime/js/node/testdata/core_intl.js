const attempt = (run) => { try { return run(); } catch (error) { return error.name; } };
const date = new Date(Date.UTC(2026, 1, 3, 16, 5, 6));
const show = (...values) => console.log(values.join(' | ').replaceAll('\u202f', ' '));
show(date.toLocaleString('en-US', { timeZone: 'America/New_York' }), date.toLocaleDateString('en-US', { timeZone: 'UTC', dateStyle: 'full' }),
  date.toLocaleTimeString('en-US', { timeZone: 'Asia/Tokyo', hour12: false }), new Date(NaN).toLocaleString());
const format = Intl.DateTimeFormat('en-US', { timeZone: 'UTC', month: 'short', day: 'numeric' });
show([date, 0].map(format.format), JSON.stringify(format.formatToParts(date)), format.resolvedOptions().timeZone, format instanceof Intl.DateTimeFormat);
show(attempt(() => new Intl.DateTimeFormat('en-US', { timeZone: 'Nowhere/Land' })), attempt(() => format.format(NaN)));
show((1234567.891).toLocaleString(), (10n ** 20n).toLocaleString('en-US'), (-0).toLocaleString(), [1000, 2].toLocaleString(),
  new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' }).format(3.5), (1500).toLocaleString('en-US', { notation: 'compact' }));

const words = ['b', 'A', 'a', 'B', 'é', 'z', 'e', '_x', '-x', '10', '9', 'a b', 'ab', 'a-b', 'a.b', 'a_b', 'Ä', '', 'a/b'];
show(words.toSorted((a, b) => a.localeCompare(b)));
show('Straße strasse Strasse strat côte coté cote côté Øre ore orf Æon aeon af Łódź lody ñ n o яблоко Борис борщ β Α 😀 € — 山 一 è é ê'.split(' ').sort(new Intl.Collator().compare));
show(['v10', 'v9', 'v0', 'v1.10', 'v1.2', 'v02'].sort(new Intl.Collator('en', { numeric: true }).compare));
for (const sensitivity of ['base', 'accent', 'case', 'variant']) show(sensitivity, ...['A', 'á', 'b', 'a'].map((other) => 'a'.localeCompare(other, 'en', { sensitivity })));

show([0, 1, 2, 1.5].map((n) => new Intl.PluralRules('en').select(n)), [1, 2, 3, 4, 11, 12, 21, 113].map((n) => new Intl.PluralRules('en', { type: 'ordinal' }).select(n)));
for (const style of ['long', 'short', 'narrow']) {
  const relative = new Intl.RelativeTimeFormat('en', { style, numeric: 'auto' });
  for (const unit of ['second', 'minutes', 'hour', 'day', 'week', 'month', 'quarter', 'year']) show([-2000, -1, 0, 1, 1.5].map((n) => relative.format(n, unit)));
  for (const type of ['conjunction', 'disjunction', 'unit']) show(...['', 'a', 'ab', 'abc'].map((list) => new Intl.ListFormat('en', { style, type }).format([...list])));
}
show([...new Intl.Segmenter().segment('e\u0301\r\n👩🏽‍💻🇩🇪🇫🇷각각1️⃣नमस्ते')].map(({ segment, index }) => `${index}:${segment.length}`));

const printable = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i));
show(printable.sort((a, b) => a.localeCompare(b)).join(''), ['aB', 'Ab', 'ab', 'a', 'abé', 'abf', 'ab\t'].sort((a, b) => a.localeCompare(b)));

const two = '2-digit';
for (const locale of ['en-CA', 'en-GB', 'de-DE', 'fr', 'ja-JP', 'ru-RU', 'sv-SE', 'zh-CN']) {
  const timeZone = 'Asia/Tokyo';
  const day = { timeZone, year: 'numeric', month: two, day: two };
  show(locale, date.toLocaleDateString(locale, { timeZone }), date.toLocaleTimeString(locale, { timeZone }), date.toLocaleString(locale, { timeZone }),
    new Intl.DateTimeFormat(locale, day).format(date), date.toLocaleTimeString(locale, { timeZone, hour: two, minute: two, hour12: false }),
    date.toLocaleString(locale, { ...day, hour: two, minute: two, second: two, hour12: false }));
}
