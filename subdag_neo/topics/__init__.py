"""Wikitop: a topic tree for any text, and a sub-DAG for documents that have no categories.

`api.train` and `api.classify` work on a store, `documents.infer_documents` organises a collection, and
`scoring.evaluate_topics` measures. Below them, `fitting.fit` and `trees.topic_trees` need no database.
"""
