(class_declaration declaration_kind: "extension" name: (user_type (type_identifier) @name .) @extended) @extension
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: ["class" "struct" "actor"] name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(class_declaration (inheritance_specifier inherits_from: (_) @base)) @class
(protocol_declaration (inheritance_specifier inherits_from: (_) @base)) @interface
(typealias_declaration (type_identifier) @name "=" . (_) @value) @type
(associatedtype_declaration (type_identifier) @name (user_type)? @value) @type
(type_parameter (type_identifier) @name (user_type)? @typed) @generic

(property_declaration (pattern (simple_identifier) @name)) @variable
(property_declaration (type_annotation (_) @typed)) @variable
(property_declaration value: (_) @value) @variable
(property_declaration (computed_property) @body) @variable
(protocol_property_declaration (pattern (simple_identifier) @name) (type_annotation (_) @typed)) @field
(for_statement item: (pattern (simple_identifier) @name) collection: (_) @items) @local

(function_declaration "func" . _ @name body: (_) @body) @function
(function_declaration "->" . (_) @typed) @function
(protocol_function_declaration "func" . _ @name) @function
(protocol_function_declaration "->" . (_) @typed) @function
(subscript_declaration "subscript" @name "->" . (_) @typed (computed_property)? @body) @function
(deinit_declaration "deinit" @name body: (_) @body) @function
(init_declaration "init" @name body: (_)? @body) @constructor
(lambda_literal) @lambda
(lambda_parameter (simple_identifier) @name) @parameter
(lambda_parameter ":" (_) @typed .) @parameter

(value_argument (value_argument_label (_) @name) value: (_) @value) @pair
(navigation_expression . (_) @of suffix: (navigation_suffix suffix: (simple_identifier) @name)) @member
(as_expression (as_operator) . (_) @typed) @cast
(additive_expression "+") @sum

(class_declaration (modifiers (attribute) @decorator)) @class
(property_declaration (modifiers (attribute) @decorator)) @variable
(function_declaration (modifiers (attribute) @decorator)) @function
