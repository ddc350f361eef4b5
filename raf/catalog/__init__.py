"""From links to one record for each product: values, schema alignment and fusion."""
