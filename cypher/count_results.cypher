MATCH (result:SubdagResult)
RETURN count(result) AS results
