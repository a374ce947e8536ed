(function_declaration name: (_) @name type: (_) @typed) @function
(function_declaration body: (_) @body) @function
(test_declaration [(string (string_content) @name) (identifier) @name]? (block) @body) @function
(parameter name: (_) @name type: (_) @typed) @parameter
(container_field name: (_) @name) @field
(container_field type: (_) @typed) @field

(index_expression object: (_) @of) @index
(struct_initializer . (_) @typed) @cast
