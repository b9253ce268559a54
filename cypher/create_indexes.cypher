CREATE CONSTRAINT subdag_graph IF NOT EXISTS FOR (n:SubdagGraph) REQUIRE n.title IS UNIQUE;
CREATE CONSTRAINT subdag_article IF NOT EXISTS FOR (n:SubdagArticle) REQUIRE n.title IS UNIQUE;
CREATE CONSTRAINT subdag_category IF NOT EXISTS FOR (n:SubdagCategory) REQUIRE n.title IS UNIQUE;
CREATE INDEX subdag_result IF NOT EXISTS FOR (n:SubdagResult) ON n.title;
