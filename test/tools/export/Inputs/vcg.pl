# Loads a VCG file with Graph::Easy, and prints its nodes and edges as JSON.
use strict;
use warnings;
use Graph::Easy::Parser::VCG;
use JSON::PP;

my $graph = Graph::Easy::Parser::VCG->new()->from_file($ARGV[0]);

sub lines { return [split /\\n/, shift->label()] }

my %nodes = map { $_->name() => lines($_) } $graph->nodes();
my @edges = map { [$_->from()->name(), $_->to()->name(), lines($_)] } $graph->edges();
print encode_json([\%nodes, \@edges]);
