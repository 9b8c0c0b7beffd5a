(create_table (object_reference name: (_) @name)) @table
(column_definition name: (_) @name) @field
(create_view (object_reference name: (_) @name)) @view
(create_materialized_view (object_reference name: (_) @name)) @view
(create_index column: (_) @name) @index
(create_function (keyword_function) . (object_reference name: (_) @name)) @function
(create_trigger (keyword_trigger) . (object_reference name: (_) @name)) @trigger
(create_type (keyword_type) . (object_reference name: (_) @name)) @alias
(create_sequence (object_reference name: (_) @name)) @sequence
