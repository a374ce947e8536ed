"""SQL and PowerShell: one name space, in which letter case does not count."""

from ctxd.languages.facts import caseless
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import Declared, Values
from ctxd.resolve.modules.packages import PackageModules


class CaselessModules(PackageModules):
    def beside(self, scope: Definition, name: str) -> Values:
        found = super().beside(scope, name)
        if found or scope is not scope.file.top:
            return found
        for file in self._nearest(self.files.sources.mentioning(caseless(name)), scope.file):
            spellings = (s.name for s in file.symbols if s.name.lower() == name.lower())
            if defined := file.top.children(next(spellings, "")):
                return [Declared(defined)]
        return []


class Caseless(Rules):
    MODULES = CaselessModules
    has_checked_members = True

    def other_names(self, definition: Definition) -> list[str]:
        name, files = definition.symbol.name, self.evaluator.files
        spelled = {
            mention.written.name
            for file in files.each(files.sources.mentioning(caseless(name)), definition.file)
            for mention in mentions.every(file)
        }
        return sorted(other for other in spelled - {name} if other.lower() == name.lower())
