(namespace_definition name: (_) @name body: (_)? @body) @package
(namespace_use_clause . (_) @path) @import
(namespace_use_clause alias: (_) @alias) @import
(namespace_use_declaration (namespace_name) @path (namespace_use_group (namespace_use_clause) @import))

(class_declaration name: (_) @name body: (_) @body) @class
(trait_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(class_declaration (declaration_list (use_declaration [(name) (qualified_name)] @base))) @class
(class_declaration [(base_clause (_) @base) (class_interface_clause (_) @base)]) @class
(interface_declaration (base_clause (_) @base)) @interface
(enum_case name: (_) @name) @field
(const_declaration (const_element . (name) @name (_) @value) @constant) @whole
(property_declaration type: (_)? @typed (property_element name: (_ (name) @name)) @field) @whole
(property_element default_value: (_) @value) @field

(function_definition name: (_) @name return_type: (_)? @typed body: (_) @body) @function
(method_declaration name: (_) @name return_type: (_)? @typed body: (_)? @body) @function
[(arrow_function body: (_) @body) (anonymous_function body: (_) @body)] @lambda
(simple_parameter type: (_)? @typed name: (_) @name) @parameter
(simple_parameter default_value: (_) @value) @parameter
(variadic_parameter name: (_) @name @rest) @parameter
(property_promotion_parameter type: (_)? @typed name: (_) @name @property) @parameter

(assignment_expression left: (variable_name) @name right: (_) @value) @assign
(assignment_expression left: (member_access_expression object: (_) @of name: (name) @name) right: (_) @value) @assign
(foreach_statement . (_) @items [(variable_name) @name (pair (variable_name) @name .)]) @local
(catch_clause type: (_) @typed name: (_) @name) @local

(function_call_expression function: (_) @callee arguments: (_) @arguments) @call
(member_call_expression object: (_) @of name: (name) @name arguments: (_) @arguments) @call
(nullsafe_member_call_expression object: (_) @of name: (name) @name arguments: (_) @arguments) @call
(scoped_call_expression scope: (_) @of name: (name) @name arguments: (_) @arguments) @call
(object_creation_expression . (_) @callee (arguments)? @arguments) @call
(member_access_expression object: (_) @of name: (name) @name) @member
(nullsafe_member_access_expression object: (_) @of name: (name) @name) @member
(class_constant_access_expression . (_) @of (name) @name .) @member
(scoped_property_access_expression scope: (_) @of name: (_ (name) @name)) @member
(subscript_expression . (_) @of) @index
(binary_expression operator: ".") @sum
(argument name: (_) @name (_) @value .) @pair
(array_element_initializer (_) @key "=>" (_) @value) @pair

(attribute . (_) @callee parameters: (_) @arguments) @call
(class_declaration attributes: (_ (_ (attribute) @decorator))) @class
(interface_declaration attributes: (_ (_ (attribute) @decorator))) @interface
(enum_declaration attributes: (_ (_ (attribute) @decorator))) @enum
(function_definition attributes: (_ (_ (attribute) @decorator))) @function
(method_declaration attributes: (_ (_ (attribute) @decorator))) @function
(property_declaration attributes: (_ (_ (attribute) @decorator)) (property_element) @field)
