(call !receiver method: (_) @_method arguments: (_ (string) @file) (#any-of? @_method "require" "require_relative")) @import

(class name: (_) @name) @class
(module name: (_) @name) @class
(class name: (scope_resolution scope: (_) @owner)) @class
(module name: (scope_resolution scope: (_) @owner)) @class
(class body: (_ (call !receiver method: (_) @_method arguments: (_ (_) @base) (#any-of? @_method "include" "extend" "prepend")))) @class
(module body: (_ (call !receiver method: (_) @_method arguments: (_ (_) @base) (#any-of? @_method "include" "extend" "prepend")))) @class
(class superclass: (_ (_) @base)) @class
(assignment left: (constant) @name right: (_) @value) @constant

(method name: (_) @name @body) @function
(singleton_method name: (_) @name @body) @function
[(block) (do_block) (lambda)] @lambda
(method_parameters (identifier) @name @parameter)
(block_parameters (identifier) @name @parameter)
(lambda_parameters (identifier) @name @parameter)
(optional_parameter name: (_) @name value: (_) @value) @parameter
(keyword_parameter name: (_) @name value: (_)? @value) @parameter
(splat_parameter name: (_) @name @rest) @parameter
(hash_splat_parameter name: (_) @name) @parameter
(block_parameter name: (_) @name) @parameter

(assignment left: (identifier) @name right: (_) @value) @assign
(operator_assignment left: (identifier) @name right: (_) @value) @assign
(assignment left: (instance_variable) @name @property right: (_) @value) @assign
(operator_assignment left: (instance_variable) @name @property right: (_) @value) @assign
(assignment left: (call receiver: (_) @of method: (_) @name) right: (_) @value) @assign
(operator_assignment left: (call receiver: (_) @of method: (_) @name) right: (_) @value) @assign
(left_assignment_list (identifier) @name @local)
(rescue exceptions: (_) @typed variable: (_ (identifier) @name)) @local

(call receiver: (_) @callee method: (identifier) @_new (#eq? @_new "new")) @call
(call receiver: (_) @of method: (identifier) @name (#not-eq? @name "new")) @call
(call !receiver method: (identifier) @name) @call
(call arguments: (_) @arguments) @call
(call block: (_) @argument) @call
(scope_resolution scope: (_) @of name: (_) @name) @member
(binary operator: "+") @sum
(pair key: (_) @key value: (_)? @value) @pair
