UNWIND ['subdag_result', 'subdag_terms'] AS name
CALL db.awaitIndex(name, 86400)
RETURN name
