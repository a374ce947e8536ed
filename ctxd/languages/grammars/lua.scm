(function_declaration name: (identifier) @name @body) @function
(function_declaration "local" @private) @function
(function_declaration name: (dot_index_expression table: (_) @owner field: (_) @name @body)) @function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name @body)) @function
(assignment_statement
  (variable_list . (dot_index_expression table: (identifier) @owner field: (_) @name @body) .)
  (expression_list . (function_definition) @function .) (#not-eq? @owner "self")) @whole
(assignment_statement
  (variable_list . (identifier) @name @body .) (expression_list . (function_definition) @function .)) @whole
(function_definition) @lambda
(parameters (identifier) @name @parameter)

(for_generic_clause (variable_list (identifier) @name @local))
(for_numeric_clause name: (_) @name) @local

(function_call name: (_) @callee arguments: (_) @arguments (#not-eq? @callee "setmetatable")) @call
; The table has the methods of its metatable.
(function_call name: (_) @_name arguments: (_ (_) @typed .) (#eq? @_name "setmetatable")) @cast
(dot_index_expression table: (_) @of field: (_) @name) @member
(method_index_expression table: (_) @of method: (_) @name) @member
(binary_expression "..") @sum
