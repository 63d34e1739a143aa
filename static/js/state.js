/** A page's one state. Only `update` changes it, and the page is then drawn from it by `onChange`. */
export function createState(initial) {
  const state = { ...initial };
  const listeners = [];
  function update(changes) {
    Object.assign(state, changes);
    for (const listener of listeners) listener();
  }
  return { state, update, onChange: (listener) => listeners.push(listener) };
}

/** Wraps `compute(object, ...rest)` so that it runs once for the same arguments. */
export function memoised(compute) {
  const results = new WeakMap();
  return (object, ...rest) => {
    const known = results.get(object);
    if (!known?.rest.every((value, index) => value === rest[index])) results.set(object, { rest, value: compute(object, ...rest) });
    return results.get(object).value;
  };
}

export const last = (items) => items[items.length - 1];

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
