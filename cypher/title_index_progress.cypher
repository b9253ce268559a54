SHOW FULLTEXT INDEXES YIELD name, populationPercent WHERE name = 'subdag_terms'
RETURN populationPercent AS percent
