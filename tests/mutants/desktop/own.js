const inProtocol = () => 'protocol';
