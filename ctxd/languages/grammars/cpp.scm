(namespace_definition name: (_) @name body: (_) @body) @namespace
(using_declaration "namespace" @all [(identifier) (qualified_identifier)] @path) @import
(using_declaration (qualified_identifier) @path) @import
(alias_declaration name: (_) @name type: (_) @value) @type

(class_specifier name: (_) @name body: (_) @body) @class
(class_specifier (base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)) @class
(struct_specifier (base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)) @class

(optional_parameter_declaration type: (_) @typed declarator: (_) @name default_value: (_) @value) @parameter
(lambda_expression body: (_) @body) @lambda
(for_range_loop type: (_) @typed declarator: (_) @name right: (_) @items) @local
(new_expression type: (_) @callee arguments: (_)? @arguments) @call
(binary_expression operator: "+") @sum
