SHOW INDEXES YIELD name, populationPercent
RETURN name, populationPercent AS percent
