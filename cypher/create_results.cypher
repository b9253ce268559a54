UNWIND $results AS row
CREATE (result:SubdagResult)
SET result = row.properties
FOREACH (entry IN row.other |
  CREATE (result)-[:HAS_ENTRY {subdag: true}]->(node:SubdagEntry)
  SET node = entry)
WITH result, row
CALL (row) {
  UNWIND row.headings AS section
  CREATE (heading:SubdagHeading)
  SET heading = section.properties
  FOREACH (entry IN section.entries |
    CREATE (heading)-[:HAS_ENTRY {subdag: true}]->(node:SubdagEntry)
    SET node = entry)
  RETURN collect(heading) AS headings
}
UNWIND range(0, size(headings) - 1) AS place
WITH result, headings[place] AS heading, [parent IN row.headings[place].parents | headings[parent]] AS parents
UNWIND CASE parents WHEN [] THEN [result] ELSE parents END AS parent
CREATE (parent)-[:HAS_HEADING {subdag: true}]->(heading)
