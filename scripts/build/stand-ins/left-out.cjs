// Requiring it is harmless, and any use of it throws.
module.exports = new Proxy(
  {},
  {
    get(_, name) {
      throw new Error(`filtc is built without the part of antlr4ts that has ${String(name)}.`);
    },
  },
);
