/** The question that the model asks. Most agents take it in about this shape. */
export const question = {
  header: "Database",
  question: "Which database?",
  options: [
    { label: "SQLite", description: "One file" },
    { label: "Postgres", description: "A server" },
  ],
};
