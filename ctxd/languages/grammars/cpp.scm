(namespace_definition "inline"? @inline name: (_) @name body: (_) @body) @namespace
(alias_declaration name: (_) @name type: (_) @value) @type
(namespace_alias_definition name: (_) @name (_) @value .) @type
(concept_definition name: (_) @name) @type

(enum_specifier ["class" "struct"] @scoped name: (_) body: (_)) @enum
(class_specifier name: (_) @name body: (_) @body) @class
(class_specifier (base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)) @class
(struct_specifier (base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)) @class

(function_definition (try_statement) @body) @function
(optional_parameter_declaration type: (_) @typed default_value: (_) @value) @parameter
(optional_parameter_declaration declarator: (_) @name) @parameter
(variadic_parameter_declaration type: (_) @typed declarator: (_) @name @rest) @parameter
(lambda_expression body: (_) @body) @lambda
(new_expression type: (_) @callee) @call
(new_expression arguments: (_) @arguments) @call
(compound_literal_expression type: (_) @callee value: (_) @arguments) @call
(binary_expression operator: "+") @sum
