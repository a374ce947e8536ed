(struct_specifier name: (_) @name body: (_) @body) @class
(union_specifier name: (_) @name body: (_) @body) @class
(enum_specifier name: (_) @name body: (_) @body) @enum
(enumerator name: (_) @name) @constant

(function_definition declarator: (_) @name) @function
(function_definition body: (_) @body) @function
(function_definition type: (_) @typed) @function
(function_definition (storage_class_specifier) @private (#eq? @private "static")) @function
(parameter_declaration type: (_) @typed) @parameter
(parameter_declaration declarator: (_) @name) @parameter

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(cast_expression type: (_) @typed) @cast
(compound_literal_expression type: (_) @typed) @cast
