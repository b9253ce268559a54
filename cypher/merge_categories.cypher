UNWIND $rows AS row
MERGE (category:SubdagCategory {title: row.title})
SET category += row
RETURN collect(id(category)) AS ids
