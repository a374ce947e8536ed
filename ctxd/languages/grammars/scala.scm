(package_clause name: (_) @name body: (_)? @body) @package

(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(trait_definition name: (_) @name) @interface
(enum_definition name: (_) @name) @enum
(class_definition (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)) @class
(object_definition (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)) @class
(trait_definition (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)) @interface
(type_definition name: (_) @name type: (_)? @value) @type
(type_parameters name: (identifier) @name @generic)
(simple_enum_case name: (_) @name) @field
(class_parameter name: (_) @name type: (_) @typed) @field

(val_definition pattern: (identifier) @name type: (_)? @typed value: (_) @value) @variable
(var_definition pattern: (identifier) @name type: (_)? @typed value: (_) @value) @variable
(val_declaration name: (_) @name type: (_) @typed) @variable
(enumerator . (identifier) @name "<-" (_) @items) @local
(typed_pattern pattern: (identifier) @name type: (_) @typed) @local
(case_class_pattern pattern: (identifier) @name @local)
(tuple_pattern (identifier) @name @local)
(case_clause pattern: (identifier) @name @local (#match? @name "^[a-z]"))

(function_definition name: (_) @name body: (_) @body) @function
(function_definition return_type: (_) @typed) @function
(function_declaration name: (_) @name return_type: (_)? @typed) @function
(lambda_expression (_) @body .) @lambda
(parameter name: (_) @name type: (_) @typed default_value: (_)? @value) @parameter
(lambda_expression parameters: (identifier) @name @parameter)
(binding name: (_) @name type: (_)? @typed) @parameter

(call_expression function: (_) @callee arguments: (arguments) @arguments) @call
(call_expression function: (_) @callee arguments: [(block) (case_block)] @argument) @call
(instance_expression . (_) @callee arguments: (_)? @arguments) @call
(infix_expression left: (_) @of operator: (identifier) @name right: (_) @argument) @call
(field_expression value: (_) @of field: (_) @name) @member
((infix_expression operator: (operator_identifier) @_plus) @sum (#eq? @_plus "+"))
(arguments (assignment_expression left: (identifier) @name right: (_) @value) @pair)

(annotation name: (_) @callee arguments: (_) @arguments) @call
(class_definition (annotation) @decorator) @class
(object_definition (annotation) @decorator) @class
(trait_definition (annotation) @decorator) @interface
(function_definition (annotation) @decorator) @function
(val_definition (annotation) @decorator) @variable
(var_definition (annotation) @decorator) @variable
