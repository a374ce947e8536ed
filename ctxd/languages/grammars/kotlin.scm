(package_header (qualified_identifier) @name) @package
(import (qualified_identifier) @path) @import
(import (identifier) @alias) @import
(import "*" @all) @import

(class_declaration "interface" name: (_) @name) @interface
(class_declaration "class" name: (_) @name) @class
(object_declaration name: (_) @name) @class
(class_declaration "interface" (delegation_specifiers (delegation_specifier (_) @base))) @interface
(class_declaration "class" (delegation_specifiers (delegation_specifier (_) @base))) @class
(object_declaration (delegation_specifiers (delegation_specifier (_) @base))) @class
(type_alias type: (_) @name (_) @value .) @type
(type_parameter . (identifier) @name (user_type)? @typed) @generic
(enum_entry (identifier) @name) @field
(class_parameter (identifier) @name . [(user_type) (nullable_type) (function_type)] @typed) @field

(property_declaration (variable_declaration (identifier) @name)) @variable
(property_declaration (variable_declaration [(user_type) (nullable_type)] @typed)) @variable
(property_declaration (variable_declaration) "=" . (_) @value) @variable
(for_statement (variable_declaration (identifier) @name) . (_) @items) @local
(catch_block (identifier) @name . (user_type) @typed) @local
(multi_variable_declaration (variable_declaration (identifier) @name) @local)

(function_declaration name: (_) @name) @function
(function_declaration (function_body) @body) @function
(function_declaration [(user_type) (nullable_type)] @owner . name: (_)) @function
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @typed) @function
(secondary_constructor "constructor" @name @body) @constructor
(lambda_literal) @lambda
(parameter (identifier) @name @optional (_) @typed .) @parameter
(lambda_parameters (variable_declaration (identifier) @name (user_type)? @typed) @parameter)

(call_expression . (_) @callee) @call
(call_expression (value_arguments) @arguments) @call
(call_expression (annotated_lambda (_) @argument @uncounted)) @call
(navigation_expression . (_) @of (identifier) @name .) @member
(index_expression . (_) @of) @index
(as_expression right: (_) @typed) @cast
(binary_expression operator: "+") @sum
(value_argument (identifier) @name "=" (_) @value) @pair

(class_declaration (modifiers (annotation) @decorator)) @class
(object_declaration (modifiers (annotation) @decorator)) @class
(class_parameter (modifiers (annotation) @decorator)) @field
(property_declaration (modifiers (annotation) @decorator)) @variable
(function_declaration (modifiers (annotation) @decorator)) @function
(secondary_constructor (modifiers (annotation) @decorator)) @constructor
