"""Reading and regrouping the disambiguation pages that editors have written."""
