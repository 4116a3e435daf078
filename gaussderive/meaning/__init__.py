"""From trees and prose to declarations, shapes and terms."""
