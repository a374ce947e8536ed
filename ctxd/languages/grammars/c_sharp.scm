(using_directive name: (_) @alias (_) @path .) @import
(using_directive !name (_) @path @all .) @import
(namespace_declaration name: (_) @name body: (_) @body) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace

(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(class_declaration (base_list (_) @base)) @class
(struct_declaration (base_list (_) @base)) @class
(record_declaration (base_list (_) @base)) @class
(interface_declaration (base_list (_) @base)) @interface
(type_parameter name: (_) @name) @generic

(enum_member_declaration name: (_) @name) @field
(property_declaration type: (_) @typed name: (_) @name) @field
(field_declaration (variable_declaration (variable_declarator "=" . (_) @value) @field))
(field_declaration (variable_declaration type: (_) @typed (variable_declarator name: (_) @name) @field)) @whole

(method_declaration returns: (_) @typed name: (_) @name body: (_)? @body) @function
(method_declaration parameters: (_ . (parameter (modifier) @_this type: (_) @owner)) (#eq? @_this "this")) @function
(constructor_declaration name: (_) @name body: (_)? @body) @constructor
(local_function_statement type: (_) @typed name: (_) @name body: (_)? @body) @function
(lambda_expression body: (_) @body) @lambda
(parameter name: (_) @name) @parameter
(parameter type: (_) @typed) @parameter
(parameter "=" @optional) @parameter
(parameter_list type: (_) @typed name: (_) @name @rest @parameter)
(implicit_parameter) @name @parameter

(local_declaration_statement (variable_declaration type: (_) @typed (variable_declarator name: (_) @name) @local))
(using_statement (variable_declaration type: (_) @typed (variable_declarator name: (_) @name) @local))
(local_declaration_statement (variable_declaration (variable_declarator "=" . (_) @value) @local))
(using_statement (variable_declaration (variable_declarator "=" . (_) @value) @local))
(foreach_statement type: (_) @typed left: (identifier) @name right: (_) @items) @local
(declaration_expression type: (_) @typed name: (_) @name) @local
(declaration_pattern type: (_) @typed name: (_) @name) @local
(catch_declaration type: (_) @typed name: (_) @name) @local

(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee arguments: (_)? @arguments) @call
(member_access_expression expression: _ @of name: (_) @name) @member
(qualified_name qualifier: (_) @of name: (_) @name) @member
(element_access_expression expression: (_) @of) @index
(cast_expression type: (_) @typed) @cast
(as_expression right: (_) @typed) @cast
(await_expression) @unwrap
(binary_expression operator: "+") @sum
(argument name: (_) @name (_) @value .) @pair
(attribute_argument name: (_) @name (_) @value .) @pair

(class_declaration (attribute_list (attribute) @decorator)) @class
(struct_declaration (attribute_list (attribute) @decorator)) @class
(record_declaration (attribute_list (attribute) @decorator)) @class
(interface_declaration (attribute_list (attribute) @decorator)) @interface
(enum_declaration (attribute_list (attribute) @decorator)) @enum
(method_declaration (attribute_list (attribute) @decorator)) @function
(constructor_declaration (attribute_list (attribute) @decorator)) @constructor
(property_declaration (attribute_list (attribute) @decorator)) @field
(field_declaration (attribute_list (attribute) @decorator) (variable_declaration (variable_declarator) @field))
