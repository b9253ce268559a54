CREATE FULLTEXT INDEX subdag_terms IF NOT EXISTS FOR (n:SubdagArticle) ON EACH [n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}};
