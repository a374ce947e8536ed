(class_declaration declaration_kind: "extension" name: (user_type (type_identifier) @name .)) @extension
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: ["class" "struct" "actor"] name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(class_declaration (inheritance_specifier inherits_from: (_) @base)) @class
(protocol_declaration (inheritance_specifier inherits_from: (_) @base)) @interface
(typealias_declaration (type_identifier) @name "=" . (_) @value) @type
(type_parameter (type_identifier) @name (user_type)? @typed) @generic
(enum_entry (simple_identifier) @name @field)

(property_declaration (pattern (simple_identifier) @name)) @variable
(property_declaration (type_annotation (_) @typed)) @variable
(property_declaration value: (_) @value) @variable
(protocol_property_declaration (pattern (simple_identifier) @name) (type_annotation (_) @typed)) @field
(for_statement item: (pattern (simple_identifier) @name) collection: (_) @items) @local

(function_declaration "func" . _ @name body: (_) @body) @function
(function_declaration "->" . (_) @typed) @function
(protocol_function_declaration "func" . _ @name) @function
(protocol_function_declaration "->" . (_) @typed) @function
(init_declaration "init" @name body: (_)? @body) @constructor
(lambda_literal) @lambda
(parameter (simple_identifier) @name @optional . ":") @parameter
(parameter (_) @typed .) @parameter
(lambda_parameter (simple_identifier) @name) @parameter

(call_expression . (_) @callee) @call
(call_expression (call_suffix (value_arguments) @arguments)) @call
(call_expression (call_suffix (lambda_literal) @argument)) @call
(navigation_expression . (_) @of suffix: (navigation_suffix suffix: (simple_identifier) @name)) @member
(as_expression (as_operator) . (_) @typed) @cast
(additive_expression "+") @sum

(class_declaration (modifiers (attribute) @decorator)) @class
(property_declaration (modifiers (attribute) @decorator)) @variable
(function_declaration (modifiers (attribute) @decorator)) @function
