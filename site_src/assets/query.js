// Mirrors topocat/core/query.py, whose patterns arrive in the catalog.

export const pattern = (catalog, name, flags) => new RegExp(catalog.patterns[name], flags);

export function normalize(catalog, text) {
  return catalog.rewrites.reduce(
    (result, [source, replacement]) => result.replace(new RegExp(source, "g"), replacement),
    text.toLowerCase(),
  );
}

export function parseQuery(catalog, text) {
  const slices = text.match(pattern(catalog, "slices"));
  let rest = slices ? text.slice(slices[0].length) : text;
  const found = { unit: rest.startsWith("tpu:") ? "chips" : null };
  const candidates = [...catalog.spellings.keys()].filter((spelling) => rest.includes(spelling));
  for (const spelling of candidates.sort((a, b) => b.length - a.length)) {
    const escaped = spelling.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
    const bounded = new RegExp(catalog.patterns.before_spelling + escaped + catalog.patterns.after_spelling);
    if (bounded.test(rest)) {
      found.spelling = spelling;
      rest = rest.replace(bounded, "-");
      break;
    }
  }
  const query = parseAmount(catalog, rest, found);
  if (!slices) return query;
  if (query.shape || query.number) return { ...query, slices: Number(slices[1]) };
  return { ...query, number: Number(slices[1]), unit: "each" };
}

export function parseAmount(catalog, amount, query = {}) {
  const text = amount.replace(pattern(catalog, "filler", "g"), "").replace(pattern(catalog, "edges", "g"), "");
  const shape = text.match(pattern(catalog, "shape"));
  if (shape) return { ...query, number: Number(shape[1] ?? 0), shape: shape[2].replaceAll(",", "x"), twisted: Boolean(shape[3]) };
  const size = text.match(pattern(catalog, "size"));
  if (!size) return { ...query, unread: text };
  return { ...query, number: Number(size[1]), unit: catalog.units[size[2]] ?? query.unit, oneVm: Boolean(size[3]) };
}
